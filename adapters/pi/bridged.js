export default function (pi) {
  const stopType = "dotpack-stop";
  const unfinished = (shared.unfinished ??= new Set()); // the extensions that may yet continue the turn
  const added = {};
  const held = new Map(); // context from before a tool, by call
  const textOf = (content) => content.filter((part) => part.type === "text").map((part) => part.text).join("\n");
  const tell = (ctx, text) => (ctx.hasUI ? ctx.ui.notify(text, "warning") : console.error(text));
  const fire = (event, ctx, fields, how) => {
    const input = { session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd, ...fields };
    return merge(startHooks(event, input, { tell: (text) => tell(ctx, text), ...how }));
  };
  const fireTool = async (event, ctx, { toolName, toolCallId, input, content }) => {
    const fields = { tool_name: toolName, tool_use_id: toolCallId, tool_input: input ?? {}, tool_response: content && textOf(content) };
    const direct = { tool_input: { file_path: input?.path, ...input }, tool_response: content };
    const answer = await fire(event, ctx, fields, { names: toolNames(toolName), direct });
    if (answer.halted) ctx.abort();
    return answer;
  };

  pi.on("tool_call", async (call, ctx) => {
    const { blocked, context, updatedInput } = await fireTool("PreToolUse", ctx, call);
    if (blocked) return { block: true, reason: paragraphs(blocked, context) };
    rewrite(call.input, updatedInput);
    held.set(call.toolCallId, context);
  });
  pi.on("tool_result", async (call, ctx) => {
    const { blocked, context } = call.isError ? {} : await fireTool("PostToolUse", ctx, call);
    const text = paragraphs(held.get(call.toolCallId), blocked, context);
    held.delete(call.toolCallId);
    return text ? { content: [...call.content, { type: "text", text }] } : undefined;
  });
  pi.on("session_start", async ({ reason }, ctx) => {
    const source = { resume: "resume", fork: "resume", new: "clear" }[reason] ?? "startup";
    added.start = (await fire("SessionStart", ctx, { source }, { names: [source] })).context;
  });
  pi.on("input", async ({ text }, ctx) => {
    const { blocked, halted, context } = await fire("UserPromptSubmit", ctx, { prompt: text });
    added.turn = context;
    if (blocked && !halted) tell(ctx, blocked);
    return { action: blocked ? "handled" : "continue" };
  });
  pi.on("before_agent_start", ({ systemPrompt }) => {
    unfinished.add(pi);
    return added.start || added.turn ? { systemPrompt: paragraphs(systemPrompt, added.start, added.turn) } : undefined;
  });
  pi.on("agent_start", () => void unfinished.add(pi));
  pi.on("agent_end", async ({ messages }, ctx) => {
    let goesOn = false;
    try {
      const last = messages.findLast((message) => message.role === "assistant");
      if (!last || ["aborted", "error"].includes(last.stopReason)) return;
      const stop_hook_active = messages.some((message) => message.customType === stopType);
      const { blocked, halted } = await fire("Stop", ctx, { stop_hook_active, last_assistant_message: textOf(last.content) });
      if (!blocked || halted) return;
      pi.sendMessage({ customType: stopType, content: blocked, display: true }, { triggerTurn: true });
      goesOn = true;
    } finally {
      if (!goesOn) unfinished.delete(pi);
    }
  });
  pi.on("session_shutdown", async (_, ctx) => {
    // `pi -p` does not wait for agent_end, but it does wait here. Work that is under way means a signal instead.
    if (!ctx.hasUI && ctx.isIdle()) {
      while (unfinished.size > 0) await new Promise((resolve) => setTimeout(resolve, 10));
    }
    unfinished.delete(pi);
    await fire("SessionEnd", ctx);
  });
  pi.on("session_before_compact", async (_, ctx) => void (await fire("PreCompact", ctx)));
  pi.on("session_compact", async (_, ctx) => void (await fire("PostCompact", ctx)));
}
