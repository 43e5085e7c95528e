description: Fixes one failing test
system: |
  You fix one failing test. Find the cause before you edit, and never weaken the test.
# These come after the system text, and before the guidance for the mode.
context_profile:
  prompt_fragments:
    - id: report
      body: When you are done, say in two sentences what was wrong.
