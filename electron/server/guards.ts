import { createHash, timingSafeEqual } from 'node:crypto';
import type { MiddlewareHandler } from 'hono';
import { AppError, type Outcome } from '../../shared/errors';

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

export function refusal(status: number, message: string, remediation: string): Response {
  const outcome: Outcome<never> = { ok: false, problem: new AppError('invalid_input', message, remediation).problem };
  return Response.json(outcome, { status });
}

/**
 * A foreign `Host` is DNS rebinding, and a foreign `Origin` is another site's page.
 * The port is left free, since an SSH tunnel may change it.
 */
export const sameOriginOnly: MiddlewareHandler = async ({ req }, next) => {
  const host = req.header('host') ?? '';
  const origin = req.header('origin');
  if (LOOPBACK_HOST.test(host) && (origin === undefined || origin === `http://${host}`)) return next();
  return refusal(
    403,
    'This server answers only its own page, on this computer.',
    'Open the address that it printed at start.',
  );
};

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

export function requireToken(token: string): MiddlewareHandler {
  const expected = digest(`Bearer ${token}`);
  return async ({ req }, next) => {
    if (timingSafeEqual(digest(req.header('authorization') ?? ''), expected)) return next();
    return refusal(
      401,
      'This page does not have the server’s token.',
      'Open the whole address that the server printed when it last started.',
    );
  };
}
