import { protocol } from 'electron';
import { rendererResponse } from '../renderer-files';
import { APP_SCHEME, isOwnUrl } from './origin';

/** Must run before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: APP_SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
}

export function serveRenderer(rendererDir: string): void {
  protocol.handle(APP_SCHEME, ({ url }) =>
    isOwnUrl(url) ? rendererResponse(rendererDir, new URL(url).pathname) : new Response('Not found', { status: 404 }),
  );
}
