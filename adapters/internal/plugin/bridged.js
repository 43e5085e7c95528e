// A hook's `bridge` holds the words for dotpack, and its command is then only for where dotpack is absent.
// config.refusal and config.notice are what is said there.

// Each of dotpack's plugins is a module of its own, so what they share is global.
const shared = (globalThis[Symbol.for("dotpack.plugins.1")] ??= {});
const paragraphs = (...texts) => [...new Set(texts)].filter(Boolean).join("\n\n");

// Returns the bridge's answer, or nothing if dotpack is absent.
function callBridge(words, input) {
  return new Promise((resolve, reject) => {
    const cwd = projectDir(input.cwd);
    const options = { cwd, env: { ...process.env, CLAUDE_PROJECT_DIR: cwd }, maxBuffer: Infinity, windowsHide: true };
    const done = (error, stdout) => (error ? reject(error) : resolve(stdout));
    execFile("dotpack", ["bridge", ...words], options, done).stdin.on("error", () => {}).end(JSON.stringify(input));
  })
    .then((stdout) => JSON.parse(stdout.trim() || "{}"))
    .catch(() => undefined);
}

async function runHook(hook, input, { names, direct, tell }) {
  const reply = hook.bridge && (await callBridge(hook.bridge, input));
  if (reply) {
    const halted = reply.continue === false ? reply.stopReason || "Stopped by a hook." : "";
    const blocked = reply.decision === "block" ? reply.reason || "Blocked by a hook." : "";
    for (const text of [reply.systemMessage, halted]) if (text) tell(text);
    const { additionalContext: context, updatedInput } = reply.hookSpecificOutput ?? {};
    return { blocked, halted, context, updatedInput };
  }
  if (hook.bridge && !shared.told) tell((shared.told = config.notice));
  const name = names?.find((candidate) => !hook.matcher || matches(hook.matcher, candidate));
  if (names && name === undefined) return {};
  if (hook.required && hook.event === "PreToolUse") return { blocked: config.refusal };
  if (!hook.command) return {};
  const tool = "tool_input" in input ? { tool_name: name } : {};
  const answer = verdict(await execute({ timeout: 600, ...hook }, { ...input, ...tool, ...direct }, input.cwd));
  return ["SessionStart", "UserPromptSubmit"].includes(hook.event) ? { context: answer.plain, ...answer } : answer;
}

// Starts the hooks of an event, all at once. how.tell shows the user a text. For a command that runs unbridged,
// how.names are what its matcher may fit, and how.direct replaces fields of its input.
const startHooks = (event, input, how) =>
  config.hooks.filter((hook) => hook.event === event).map((hook) => runHook(hook, { hook_event_name: event, ...input }, how));

async function merge(running) {
  const answers = await Promise.all(running);
  const all = (key) => paragraphs(...answers.map((answer) => answer[key]));
  const { updatedInput } = answers.findLast((answer) => answer.updatedInput) ?? {};
  return { blocked: all("blocked"), halted: all("halted"), context: all("context"), updatedInput };
}

// The host keeps its own reference to a call's arguments, so they change in place.
function rewrite(args, updatedInput) {
  if (!updatedInput) return;
  for (const key of Object.keys(args)) delete args[key];
  Object.assign(args, updatedInput);
}
