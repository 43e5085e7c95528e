// An MCP server with one tool, and no dependencies. Each line of stdin and stdout is a JSON-RPC message.
import { createInterface } from "node:readline";

const greet = {
  name: "greet",
  description: "Greets someone by name.",
  inputSchema: { type: "object", properties: { name: { type: "string" } }, required: ["name"] },
};

const methods = new Map(Object.entries({
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "NAME", version: "0.1.0" },
  }),
  ping: () => ({}),
  "tools/list": () => ({ tools: [greet] }),
  "tools/call": (call) => ({ content: [{ type: "text", text: `Hello, ${call.arguments?.name}.` }] }),
}));

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue; // a notification gets no answer
  const answer = methods.has(method)
    ? { result: methods.get(method)(params) }
    : { error: { code: -32601, message: "Method not found" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
