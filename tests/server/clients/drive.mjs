// Runs the steps on standard input through the TypeScript SDK's client, and prints what it saw.
// A step is [method of the client, its argument, whether to cancel it at its first progress].
import { json } from "node:stream/consumers";
import { Client, specTypeSchemas } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const { command, mode, steps, root } = await json(process.stdin);
const seen = { answers: [], asked: [], stderr: "" };

const capabilities = root ? { roots: {}, sampling: {}, elicitation: { form: {} } } : {};
const client = new Client({ name: "drive", version: "1" }, { capabilities, versionNegotiation: { mode } });
const replies = {
  "roots/list": { roots: [{ uri: root }] },
  "sampling/createMessage": { role: "assistant", model: "m", content: { type: "text", text: "Sampled." } },
  "elicitation/create": { action: "accept", content: { name: "Elicited" } },
};
for (const [method, reply] of root ? Object.entries(replies) : []) {
  client.setRequestHandler(method, (request) => {
    if (method !== "roots/list") seen.asked.push(request.params); // roots are asked for on a timer
    return reply;
  });
}

const [program, ...args] = command;
const transport = new StdioClientTransport({ command: program, args, env: process.env, stderr: "pipe" });
transport.stderr.on("data", (chunk) => (seen.stderr += chunk));
await client.connect(transport);
seen.revision = client.getNegotiatedProtocolVersion();
seen.server = [client.getServerVersion(), client.getServerCapabilities(), client.getInstructions()];

for (const [method, argument, cancels] of steps) {
  const cancellation = new AbortController();
  const progress = [];
  const onprogress = (report) => {
    progress.push(report);
    if (cancels) cancellation.abort("enough");
  };
  const options = { onprogress, signal: cancellation.signal };
  const schema = method === "request" ? [specTypeSchemas.Result] : [];
  const answer = await client[method](argument, ...schema, options).catch(({ code, message }) => ({
    error: { code, message },
  }));
  // The last report races with the result, wrapped or not.
  seen.answers.push(progress.length ? { ...answer, progress: progress[0] } : answer);
}
await client.close();
console.log(JSON.stringify(seen));
