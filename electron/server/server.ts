import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener } from '@hono/node-server';
import type { Transport } from '../../shared/api';
import { AppError } from '../../shared/errors';
import { createRoutes } from './routes';

export interface RunningServer {
  /** The token is in the fragment, which browsers neither send nor put in a referrer. */
  url: string;
  close(): Promise<void>;
}

export async function startServer(
  backend: Transport,
  { port, rendererDir }: { port: number; rendererDir: string },
): Promise<RunningServer> {
  // `npm run dev` restarts the server under an open page. No release build has this branch.
  const token =
    (import.meta.env.MODE === 'development' && process.env.DEV_TOKEN) || randomBytes(24).toString('base64url');
  const server = createServer(getRequestListener(createRoutes(backend, token, rendererDir).fetch));
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
  } catch (error) {
    throw new AppError(
      'error',
      `Port ${port} is in use or not allowed.`,
      'Choose another with --port, or leave it out.',
      String(error),
    );
  }
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/#token=${token}`,
    async close() {
      server.close();
      server.closeAllConnections();
      await once(server, 'close');
    },
  };
}
