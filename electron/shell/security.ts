import { app, session, shell, type WebContents } from 'electron';
import { logFault } from './log';
import { isOwnUrl, isWebUrl } from './origin';

/** For the copy buttons, and for saying that a session needs an answer. */
const PERMISSIONS = ['clipboard-sanitized-write', 'notifications'];
const NETWORK = ['http', 'https', 'ws', 'wss'].map((scheme) => `${scheme}://*/*`);

const isAllowed = (permission: string, url: string): boolean => PERMISSIONS.includes(permission) && isOwnUrl(url);

export function openInBrowser(url: string): void {
  if (isWebUrl(url)) shell.openExternal(new URL(url).href).catch((error) => logFault('could not open a link', error));
}

function confine(contents: WebContents): void {
  contents.on('will-frame-navigate', (event) => {
    if (!isOwnUrl(event.url)) event.preventDefault();
  });
  contents.on('will-attach-webview', (event) => event.preventDefault());
  contents.setWindowOpenHandler(({ url }) => {
    openInBrowser(url);
    return { action: 'deny' };
  });
}

/** Must run before the first window opens. */
export function restrictPages(): void {
  const pages = session.defaultSession;
  pages.setPermissionRequestHandler((_contents, permission, answer, { requestingUrl }) =>
    answer(isAllowed(permission, requestingUrl)),
  );
  pages.setPermissionCheckHandler((_contents, permission, origin) => isAllowed(permission, origin));
  pages.webRequest.onBeforeRequest({ urls: NETWORK }, (_request, answer) => answer({ cancel: true }));
  // On Windows and Linux a dictionary is downloaded for each language, even with the checker off.
  pages.setSpellCheckerLanguages([]);
  pages.setSpellCheckerEnabled(false);
  app.on('web-contents-created', (_event, contents) => confine(contents));
}
