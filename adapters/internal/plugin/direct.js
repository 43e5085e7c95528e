// Runs the hooks of an event whose matcher fits one of names. Without names, all of them run.
async function fire(event, input, names) {
  const context = [];
  for (const hook of config.hooks) {
    if (hook.event !== event) continue;
    const name = names?.find((candidate) => !hook.matcher || matches(hook.matcher, candidate));
    if (names && name === undefined) continue;
    const tool = "tool_input" in input ? { tool_name: name } : {};
    const answer = verdict(await execute(hook, { hook_event_name: event, ...tool, ...input }, input.cwd));
    if (answer.blocked) return { blocked: answer.blocked, context: "" };
    context.push(answer.context ?? (["SessionStart", "UserPromptSubmit"].includes(event) ? answer.plain : ""));
  }
  return { context: context.filter(Boolean).join("\n\n") };
}
