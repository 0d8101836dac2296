import './require-scratch.mjs';
import { chromium } from 'playwright';

export const launchChromium = () =>
  chromium.launch({ executablePath: process.env.TEST_BROWSER, args: ['--disable-quic', '--disable-gpu'] });
