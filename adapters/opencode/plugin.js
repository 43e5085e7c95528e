const snakeCase = (args) =>
  Object.fromEntries(Object.entries(args ?? {}).map(([key, v]) => [key.replace(/[A-Z]/g, (c) => "_" + c.toLowerCase()), v]));

export const DotpackHook = async ({ directory }) => {
  const sessions = new Map();
  const base = (id) => ({ session_id: id, cwd: directory });
  return {
    "tool.execute.before": async ({ tool, sessionID }, { args }) => {
      const { blocked } = await fire("PreToolUse", { ...base(sessionID), tool_input: snakeCase(args) }, toolNames(tool));
      if (blocked) throw new Error(blocked);
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      const input = { ...base(sessionID), tool_input: snakeCase(args), tool_response: result?.output ?? result };
      const { blocked, context } = await fire("PostToolUse", input, toolNames(tool));
      const note = blocked || context;
      if (note && typeof result?.output === "string") result.output += "\n\n" + note;
    },
    "chat.message": async ({ sessionID, agent }, { message, parts }) => {
      if (!sessions.has(sessionID)) {
        const { context } = await fire("SessionStart", { ...base(sessionID), source: "startup" }, ["startup"]);
        sessions.set(sessionID, { start: context });
      }
      const prompt = parts.filter((part) => part.type === "text").map((part) => part.text).join("\n");
      const permission_mode = (agent ?? message?.agent) === "plan" ? "plan" : "default";
      const { blocked, context } = await fire("UserPromptSubmit", { ...base(sessionID), prompt, permission_mode });
      if (blocked) throw new Error(blocked);
      sessions.get(sessionID).turn = context;
    },
    "experimental.chat.system.transform": async ({ sessionID }, { system }) => {
      system.push(...Object.values(sessions.get(sessionID) ?? {}).filter(Boolean));
    },
    "experimental.session.compacting": async ({ sessionID }) => {
      await fire("PreCompact", base(sessionID));
    },
    event: async ({ event }) => {
      const name = { "session.idle": "Stop", "session.compacted": "PostCompact" }[event.type];
      if (name) await fire(name, base(event.properties.sessionID));
    },
  };
};
