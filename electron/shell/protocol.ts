import { protocol } from 'electron';
import { rendererResponse } from '../renderer-files';
import { RENDERER_DIR } from './identity';
import { APP_SCHEME, isOwnUrl } from './origin';

/** Must run before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: APP_SCHEME, privileges: { standard: true, secure: true, supportFetchAPI: true } },
  ]);
}

export function serveRenderer(): void {
  protocol.handle(APP_SCHEME, ({ url }) =>
    isOwnUrl(url) ? rendererResponse(RENDERER_DIR, new URL(url).pathname) : new Response('Not found', { status: 404 }),
  );
}
