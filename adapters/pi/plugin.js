export default function (pi) {
  let session;
  const base = (ctx) => (session = { session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd });
  const toolInput = ({ input }) => (input?.path === undefined ? (input ?? {}) : { file_path: input.path, ...input });
  const added = {};

  pi.on("tool_call", async (event, ctx) => {
    const { blocked } = await fire("PreToolUse", { ...base(ctx), tool_input: toolInput(event) }, toolNames(event.toolName));
    return blocked ? { block: true, reason: blocked } : undefined;
  });
  pi.on("tool_result", async (event, ctx) => {
    const input = { ...base(ctx), tool_input: toolInput(event), tool_response: event.content };
    const { blocked, context } = await fire("PostToolUse", input, toolNames(event.toolName));
    const text = blocked || context;
    return text ? { content: [...event.content, { type: "text", text }] } : undefined;
  });
  pi.on("session_start", async (event, ctx) => {
    const source = { resume: "resume", fork: "resume", new: "clear" }[event.reason] ?? "startup";
    added.start = (await fire("SessionStart", { ...base(ctx), source }, [source])).context;
  });
  pi.on("input", async (event, ctx) => {
    const { blocked, context } = await fire("UserPromptSubmit", { ...base(ctx), prompt: event.text });
    added.turn = context;
    if (blocked) ctx.ui.notify(blocked, "error");
    return { action: blocked ? "handled" : "continue" };
  });
  pi.on("before_agent_start", ({ systemPrompt }) => {
    const context = Object.values(added).filter(Boolean);
    return context.length > 0 ? { systemPrompt: [systemPrompt, ...context].join("\n\n") } : undefined;
  });
  const notices = { agent_end: "Stop", session_shutdown: "SessionEnd", session_before_compact: "PreCompact", session_compact: "PostCompact" };
  for (const [native, name] of Object.entries(notices)) {
    // By the time that one of these arrives, Pi may have closed the session, and its context then throws.
    pi.on(native, async (_, ctx) => {
      await fire(name, session ?? base(ctx));
    });
  }
}
