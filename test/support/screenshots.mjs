import { launchChromium } from './chromium.mjs';
import { inProject, serve } from './cli.mjs';
import { Machine } from './machine.mjs';

// Makes the README's pictures from the demo data.

const [server, browser] = await Promise.all([serve(new Machine(), ['--demo']), launchChromium()]);
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, locale: 'en-US' });
  await page.goto(server.url);
  for (const project of [/^storefront/, /^infra/, /^notes/, /^staging/])
    await page.getByRole('main').getByRole('button', { name: project }).click();
  await page.getByRole('checkbox', { name: 'All of notes' }).uncheck();
  await page.screenshot({ path: inProject('docs/images/migrate.png'), animations: 'disabled' });
  await page
    .getByRole('navigation')
    .getByRole('button', { name: /^Sessions/ })
    .click();
  await page.getByText('Fix double charge').first().click();
  await page.getByRole('button', { name: /^Edit/ }).first().click();
  await page.locator('.diff').waitFor();
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.screenshot({ path: inProject('docs/images/sessions.png'), animations: 'disabled' });
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
