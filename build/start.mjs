import './build.mjs';
import { obtainElectron } from './electron-binary.mjs';
import { launch } from './launch.mjs';

const app = await launch(process.argv.slice(2), obtainElectron);
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, app.stop);
process.exitCode = await app.exited;
