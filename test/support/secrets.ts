import { createHash } from 'node:crypto';

/** Made here, so that no scanner takes this project for one that leaks keys. */
const letters = (seed, length) =>
  createHash('shake256', { outputLength: 2 * length })
    .update(seed)
    .digest('base64')
    .replace(/[^a-zA-Z0-9]/g, '')
    .slice(0, length);

export const githubToken = (seed) => `ghp_${letters(seed, 36)}`;
export const anthropicKey = (seed) => `sk-ant-api03-${letters(seed, 93)}AA`;
export const claudeToken = (kind) =>
  `sk-ant-${kind}-${letters(kind, 40)}_${letters(`${kind}2`, 30)}-${letters(`${kind}3`, 21)}AA`;
export const awsSecret = (seed) => letters(seed, 40);

export function privateKey(seed) {
  const lines = `MII${letters(seed, 253)}`.match(/.{64}/g);
  const edge = (word) => `-----${word} RSA PRIVATE KEY-----`;
  return [edge('BEGIN'), ...lines, edge('END')].join('\n');
}
