import { getSessionMessages, listSessions } from '@anthropic-ai/claude-agent-sdk';

// Prints every session's messages as the Agent SDK reads them.
const all = {};
for (const { sessionId } of await listSessions()) all[sessionId] = await getSessionMessages(sessionId);
console.log(JSON.stringify(all));
