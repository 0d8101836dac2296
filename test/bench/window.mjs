import { launchChromium } from '../support/chromium.mjs';
import { median, repeated } from './report.mjs';

/** Runs in the page: clicks the nth session, and gives the time until its first screen is painted. */
async function openNth(position) {
  const frame = () => new Promise((resolve) => requestAnimationFrame(resolve));
  const list = document.querySelector('.session-list');
  const row = () => document.querySelector(`[aria-posinset="${position + 1}"]`);
  for (list.scrollTop = position * 51; !row(); list.scrollTop += 100) await frame();
  await new Promise((resolve) => setTimeout(resolve, 500));
  const before = document.querySelector('.conversation');
  const start = performance.now();
  row().click();
  while (document.querySelector('.conversation') === before || !document.querySelector('.conversation-row'))
    await frame();
  await frame();
  return performance.now() - start;
}

/** Each round loads the page afresh, with another session open. */
export async function measureReader(server, id) {
  const position = (await server.call('library.sessions')).findIndex((session) => session.id === id);
  const browser = await launchChromium();
  try {
    const page = await browser.newPage({ viewport: { width: 1360, height: 860 } });
    const paints = await repeated(5, async () => {
      await page.goto('about:blank');
      await page.goto(server.url);
      await page.locator('.conversation-row').first().waitFor();
      if (position === 0) await page.evaluate(openNth, 1);
      await page.waitForTimeout(1500);
      return page.evaluate(openNth, position);
    });
    await page.locator('.conversation').hover();
    const nodes = await repeated(60, async () => {
      await page.mouse.wheel(0, -1500);
      await page.waitForTimeout(30);
      return page.locator('*').count();
    });
    return { paint: median(paints), nodes: Math.max(...nodes) };
  } finally {
    await browser.close();
  }
}
