import { getSessionMessages, listSessions } from '@anthropic-ai/claude-agent-sdk';

// Times one call of the Agent SDK in a fresh process, its own loading left out: the list, or with an id that session.
const [id] = process.argv.slice(2);
const start = performance.now();
const { length } = await (id ? getSessionMessages(id) : listSessions());
console.log(JSON.stringify({ ms: performance.now() - start, length }));
