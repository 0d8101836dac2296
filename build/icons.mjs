import fs from 'node:fs';
import { launchChromium } from '../test/support/chromium.mjs';
import { inProject } from './paths.mjs';

// `npm run icons` draws every bitmap from renderer/public/icon.svg.

const icon = fs.readFileSync(inProject('renderer/public/icon.svg'), 'utf8');

/** The speech bubble alone, in black, with its arrow cut out. */
const silhouette = `<svg viewBox="5 6 22 22"><mask id="shape">${icon
  .replace(/<\/?svg[^>]*>|<rect[^>]*>/g, '')
  .replace(/stroke="#\w+"/, 'stroke="#000"')}</mask><rect width="32" height="32" mask="url(#shape)"/></svg>`;

/** @type {[file: string, svg: string, size: number, margin?: number][]} */
const BITMAPS = [
  // macOS icons leave a margin around their shape.
  ['build/icon-mac.png', icon, 1024, 100],
  ['renderer/public/icon.png', icon, 256],
  ['renderer/public/tray.png', icon, 32],
  ['renderer/public/trayTemplate.png', silhouette, 16],
  ['renderer/public/trayTemplate@2x.png', silhouette, 32],
];

const browser = await launchChromium();
const page = await browser.newPage();
for (const [file, svg, size, margin = 0] of BITMAPS) {
  await page.setViewportSize({ width: size, height: size });
  await page.setContent(`<body style="margin: ${margin}px; line-height: 0">${svg}</body>`);
  await page.screenshot({ path: inProject(file), omitBackground: true });
}
await browser.close();
