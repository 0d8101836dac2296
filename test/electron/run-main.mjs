import { register } from 'node:module';
import { pathToFileURL } from 'node:url';
// Before the platform is pretended, since it picks its binary by that.
import '@photostructure/sqlite';
import * as electron from './stand-in.mjs';

// Runs a built main bundle against the stand-in, and then whatever the test sends: see desktop.ts.

const standIn = new URL('./stand-in.mjs', import.meta.url).href;
const hook = `export const resolve = (name, context, next) => next(name === 'electron' ? ${JSON.stringify(standIn)} : name, context);`;
register(`data:text/javascript,${encodeURIComponent(hook)}`);

const { given, seen } = electron;
if (given.platform) Object.defineProperty(process, 'platform', { value: given.platform });

// An entry that awaited readiness would hang here, as it does in Electron.
await import(pathToFileURL(given.main));
electron.becomeReady();

process.on('disconnect', () => process.exit(1));
process.on('message', async ({ id, source, input }) => {
  const scope = { ...electron, window: seen.windows.at(-1) };
  try {
    process.send({ id, value: await new Function(`return ${source}`)()(scope, input) });
  } catch (error) {
    process.send({ id, error: String(error) });
  }
});
