---
defaults: &defaults
    retries: 3
terminal:
    <<: *defaults
toolsets:
- web
- file
