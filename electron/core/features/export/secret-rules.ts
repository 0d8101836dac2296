import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';

// The rules are run directly. secretlint's own runner keeps timing marks of every run for good, and obeys comments in
// the text that switch it off.

type Report = Parameters<SecretLintRuleContext['report']>[0];

let reports: Report[] = [];

const context = {
  sharedOptions: {},
  createTranslator: () => (messageId, data) => ({ message: '', messageId: String(messageId), data }),
  report: (report) => void reports.push(report),
  ignore: () => undefined,
} satisfies SecretLintRuleContext;

const scanners = rules
  .filter(({ meta }) => meta.type === 'scanner' && !meta.id.endsWith('filter-comments'))
  .map((rule) => rule.create(context, { enableIDScanRule: true }));

/**
 * secretlint knows only Anthropic's API keys, and not sign-in tokens such as `sk-ant-oat01-…`, or admin keys. One that a
 * title has cut short is no second secret.
 */
const CLAUDE_TOKEN = /sk-ant-(?!api)[a-z]+\d\d-(?:[\w-]{80,}|[\w-]{20,}(?![\w…-]))/g;

function secretOf({ message, range }: Report, content: string): string {
  // The range of an AWS secret key starts at its label and stops short of its end, so the key itself is taken.
  const { KEY: key } = (message.data ?? {}) as { KEY?: string };
  return key ?? content.slice(range[0], range[1]);
}

/** What secretlint's recommended rules find in a text, and Claude's tokens. */
export function secretsIn(content: string): string[] {
  reports = [];
  // Only the rules that need a file's name are asynchronous, and without one they do nothing.
  const source = { content, contentType: 'text', filePath: '', ext: '' } as SecretLintSourceCode;
  for (const scanner of scanners) void scanner.file?.(source);
  const found = reports
    .filter(({ message }) => message.messageId !== 'AWSAccountID')
    .map((report) => secretOf(report, content));
  return [...found, ...(content.match(CLAUDE_TOKEN) ?? [])];
}
