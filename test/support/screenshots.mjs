import fs from 'node:fs';
import { launchChromium } from './chromium.mjs';
import { inProject, serve } from './cli.mjs';
import { Machine } from './machine.mjs';

// Makes the manual's pictures from the demo data: all of them, or with `npm run screenshots -- NAME…` only those.

/** @typedef {import('playwright').Page} Page */
/** @typedef {import('playwright').Locator} Locator */

const VIEWPORT = { width: 1200, height: 820 };
const WEBP_QUALITY = 80;

/** @type {(within: Page | Locator, role: Parameters<Page['getByRole']>[0], name: string | RegExp) => Promise<void>} */
const click = (within, role, name) =>
  within
    .getByRole(role, { name, exact: typeof name === 'string' })
    .first()
    .click();

/** @type {(page: Page, screen: string, tab?: string) => Promise<void>} */
async function goTo(page, screen, tab) {
  await click(page.getByRole('navigation'), 'button', new RegExp(`^${screen}`));
  if (tab) await click(page, 'tab', tab);
}

/** @type {(page: Page, query: string) => Promise<void>} */
async function search(page, query) {
  await goTo(page, 'Sessions');
  await page.getByRole('searchbox', { name: /^Search/ }).fill(query);
  await page.locator('[role=option] mark').first().waitFor();
}

/** @type {(page: Page, title: RegExp) => Promise<Locator>} */
async function openSession(page, title) {
  await goTo(page, 'Sessions');
  await click(page, 'option', title);
  const reader = page.getByRole('region', { name: 'Session', exact: true });
  await reader.getByRole('heading', { name: title }).waitFor();
  return reader;
}

/** @type {(page: Page, within: Page | Locator, menu: string, item: RegExp) => Promise<Locator>} */
async function openDialog(page, within, menu, item) {
  await click(within, 'button', menu);
  await click(page, 'menuitem', item);
  return page.getByRole('dialog');
}

/**
 * Each sets up its picture, and returns the part to show when that is not the whole window.
 * @type {Record<string, (page: Page) => Promise<Locator | void>>}
 */
const SCENES = {
  async migrate(page) {
    await goTo(page, 'Migrate');
    for (const project of [/^storefront/, /^infra/, /^notes/, /^staging/])
      await click(page.getByRole('main'), 'button', project);
    await page.getByRole('checkbox', { name: 'All of notes' }).uncheck();
  },
  recover: (page) => goTo(page, 'Recover'),
  async backups(page) {
    await goTo(page, 'Backups');
    await click(page, 'gridcell', /2 disappeared/);
  },
  async storage(page) {
    await goTo(page, 'Backups', 'Storage');
    await click(page, 'combobox', 'Last used');
    await click(page, 'option', 'Not used for a month');
  },
  computers: (page) => goTo(page, 'Backups', 'Computers'),
  accounts: (page) => goTo(page, 'Settings', 'Accounts'),
  usage: (page) => goTo(page, 'Usage'),
  async sessions(page) {
    await search(page, 'key');
    await click(await openSession(page, /Fix double charge/), 'button', /^Edit/);
    await page.locator('.diff').waitFor();
    await page.emulateMedia({ colorScheme: 'dark' });
  },
  async resume(page) {
    await click(await openSession(page, /Upgrade the storefront/), 'button', 'Ways to resume');
  },
  async forgotten(page) {
    await search(page, 'invoices');
    return openSession(page, /Export invoices as CSV/);
  },
  export: async (page) => openDialog(page, await openSession(page, /Fix double charge/), 'More', /^Export/),
  async erase(page) {
    const dialog = await openDialog(page, await openSession(page, /Fix double charge/), 'More', /^Erase/);
    for (const group of ['Entries in Claude Desktop', 'Messages'])
      await dialog.getByText(group, { exact: true }).click();
    return dialog;
  },
  async move(page) {
    await goTo(page, 'Backups');
    return openDialog(page, page, 'More about backups', /^Move to another computer/);
  },
  async encrypt(page) {
    await goTo(page, 'Backups');
    return openDialog(page, page, 'More about backups', /^Encrypt/);
  },
};

/**
 * Playwright cannot save WebP, which is a fraction of the size. A picture is taken once two in a row are the same.
 * @type {(page: Page, part: Locator | void) => Promise<Buffer>}
 */
async function settledPicture(page, part) {
  const chromium = await page.context().newCDPSession(page);
  await page.mouse.move(0, 0);
  await page.evaluate("document.body.style.caretColor = 'transparent'");
  let before = '';
  for (let attempt = 0; attempt < 30; attempt++) {
    await page.waitForTimeout(700);
    const box = part ? await part.boundingBox() : null;
    const clip = box ? { ...box, scale: 1 } : undefined;
    const { data } = await chromium.send('Page.captureScreenshot', { format: 'webp', quality: WEBP_QUALITY, clip });
    if (data === before) return Buffer.from(data, 'base64');
    before = data;
  }
  throw new Error('The page did not stop changing.');
}

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SCENES);
const [server, browser] = await Promise.all([serve(new Machine(), ['--demo']), launchChromium()]);
try {
  for (const name of names) {
    const scene = SCENES[name];
    if (!scene) throw new Error(`There is no picture called ${name}.`);
    const page = await browser.newPage({ viewport: VIEWPORT, locale: 'en-US' });
    await page.goto(server.url);
    await page.getByRole('navigation').waitFor();
    await page.getByText('Preparing search').waitFor({ state: 'hidden' });
    fs.writeFileSync(inProject(`docs/images/${name}.webp`), await settledPicture(page, await scene(page)));
    await page.close();
  }
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
