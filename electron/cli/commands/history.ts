import type { ReceiptSummary } from '../../../shared/changes';
import { describeReceipt, receiptRemarks } from '../../../shared/words';
import { shortTime, toReceiptRow } from '../rows';
import type { Session } from '../session';

const cellsOf = (receipt: ReceiptSummary): string[] => [
  receipt.id,
  shortTime(receipt.startedAt),
  describeReceipt(receipt),
  receiptRemarks(receipt).join(', '),
];

export async function history({ call, output }: Session): Promise<void> {
  const { receipts, problems } = await call('history.list');
  await output.result(receipts.map(toReceiptRow), (table) =>
    receipts.length === 0
      ? ['No changes yet.']
      : table(['RECEIPT', 'TIME (UTC)', 'CHANGE', ''], receipts.map(cellsOf), 2),
  );
  for (const { message, remediation } of problems) output.notice(`${message} ${remediation}`);
}
