// config.hooks: event, matcher, command, and timeout in seconds.
// config.tools: pairs of a canonical name and the host's.
// config.project: the project's folder as seen from this file, or null for a user's hook.

const projectDir = (cwd) =>
  config.project === null ? cwd : fileURLToPath(new URL(config.project, import.meta.url)).replace(/(.)[\\/]$/, "$1");

// A tool's canonical names. An MCP server's tool has each name that its underscores allow.
function toolNames(tool) {
  const known = config.tools.filter(([, native]) => native === tool).map(([canonical]) => canonical);
  const served = [...tool.matchAll(/_/g)].map(({ index }) => `mcp__${tool.slice(0, index)}__${tool.slice(index + 1)}`);
  return known.length > 0 ? [...known, tool] : [tool, ...served];
}

function matches(matcher, name) {
  if (/^[\w|, -]+$/.test(matcher)) return matcher.split(/[|,]/).some((word) => word.trim() === name);
  try {
    return new RegExp(matcher).test(name);
  } catch {
    return false;
  }
}

function execute(hook, input, cwd) {
  return new Promise((resolve) => {
    const dir = projectDir(cwd);
    const child = spawn("sh", ["-c", hook.command], { cwd: dir, env: { ...process.env, CLAUDE_PROJECT_DIR: dir } });
    const result = { code: null, stdout: "", stderr: "" };
    const finish = (code) => {
      clearTimeout(timer);
      resolve({ ...result, code });
    };
    const timer = setTimeout(() => {
      child.kill("SIGKILL");
      for (const stream of [child.stdout, child.stderr]) stream.destroy();
      finish(null);
    }, (hook.timeout ?? 60) * 1000);
    for (const stream of ["stdout", "stderr"]) child[stream].setEncoding("utf8").on("data", (text) => (result[stream] += text));
    child.on("error", () => finish(null)).on("close", finish);
    child.stdin.on("error", () => {}).end(JSON.stringify(input)); // a hook need not read its input
  });
}

// Reads a hook's answer: why it blocks, or what it adds to the model's context.
function verdict({ code, stdout, stderr }) {
  if (code === 2) return { blocked: stderr.trim() || "Blocked by a hook." };
  if (code !== 0) return {};
  let reply;
  try {
    reply = JSON.parse(stdout);
  } catch {
    reply = null;
  }
  if (reply === null || typeof reply !== "object") return { plain: stdout.trim() };
  const specific = reply.hookSpecificOutput ?? {};
  // Nobody can be asked from here, so that "ask" blocks too.
  if (reply.decision === "block" || ["deny", "ask"].includes(specific.permissionDecision)) {
    return { blocked: specific.permissionDecisionReason || reply.reason || "Blocked by a hook." };
  }
  return { context: specific.additionalContext };
}
