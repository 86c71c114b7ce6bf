// Written by `ctxfs install opencode`, and removed by `ctxfs uninstall opencode`.
import { execFile } from "node:child_process";

const [program, ...args] = ["ctxfs"];

// The hook logs its own faults. On any fault the answer is empty, and so changes nothing.
function ask(event) {
  return new Promise((resolve) => {
    const options = { timeout: 60_000, maxBuffer: Infinity, windowsHide: true };
    const hook = execFile(program, args, options, (error, stdout) => resolve(error ? "" : stdout));
    hook.stdin.on("error", () => {});
    hook.stdin.end(JSON.stringify(event));
  })
    .then(JSON.parse)
    .catch(() => ({}));
}

export const Ctxfs = async ({ client, directory }) => {
  // From the start of a session's compaction until OpenCode's own summary has been written.
  const summaries = new Map();

  return {
    "tool.execute.after": async ({ tool, args }, output) => {
      if (output) Object.assign(output, await ask({ directory, tool, args, output }));
    },

    "experimental.session.compacting": async ({ sessionID }) => {
      const reply = await client.session.messages({ path: { id: sessionID } }).catch(() => ({}));
      if (!reply.data) return;
      const { summary } = await ask({ directory, sessionID, messages: reply.data });
      if (summary) summaries.set(sessionID, summary);
    },

    // Context given to the compaction only advises its model. Text added to its result stays.
    "experimental.text.complete": async ({ sessionID }, output) => {
      if (!summaries.has(sessionID)) return;
      output.text += `\n\n${summaries.get(sessionID)}`;
      summaries.delete(sessionID);
    },
  };
};
