import './build.mjs';
import { obtainElectron } from './electron-binary.mjs';
import { launch, whenAskedToStop } from './launch.mjs';

const app = await launch(process.argv.slice(2), obtainElectron);
whenAskedToStop(app.stop);
process.exitCode = await app.exited;
