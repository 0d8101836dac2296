import './history.css';
import { ChevronRight, History, Undo2 } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { History as HistoryData, ReceiptSummary } from '../../shared/changes';
import { describeReceipt, receiptRemarks } from '../../shared/words';
import { call, onEvent } from '../host/api';
import { useQuery } from '../host/useQuery';
import { ReceiptItems } from '../review/ReceiptItems';
import { Button } from '../ui/Button';
import { dateAndTime } from '../ui/dates';
import { Empty, Failure, Loading } from '../ui/Empty';
import { ProblemNotice } from '../ui/Notice';
import { openUndo } from './store';

const newLoader = () => (): Promise<HistoryData> => call('history.list');

function ReceiptRow({ receipt }: { receipt: ReceiptSummary }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <li>
      <div className="card-row">
        <button type="button" className="row grow receipt-head" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          <ChevronRight className="chevron" />
          <span className="grow">
            <strong className="clip">{describeReceipt(receipt)}</strong>
            <span className="faint">
              {dateAndTime(receipt.startedAt)} · receipt {receipt.id}
            </span>
          </span>
          {receiptRemarks(receipt).map((remark) => (
            <span key={remark} className="chip">
              {remark}
            </span>
          ))}
        </button>
        {receipt.canUndo && (
          <Button icon={Undo2} onClick={() => openUndo(receipt.id)}>
            Undo
          </Button>
        )}
      </div>
      {isOpen && <ReceiptItems summary={receipt} />}
    </li>
  );
}

export function HistoryScreen(): ReactNode {
  const [load, setLoad] = useState(newLoader);
  const { data, problem } = useQuery(load);
  useEffect(() => onEvent('history.changed', () => setLoad(newLoader)), []);
  return (
    <div className="page">
      <div className="page-head">
        <div>
          <h1>History</h1>
          <p className="soft">Every change made here or from the command line. Whatever a change replaced is kept.</p>
        </div>
      </div>
      <div className="page-body">
        {problem && <Failure problem={problem} onRetry={() => setLoad(newLoader)} />}
        {!data && !problem && <Loading>Reading the journal…</Loading>}
        {data?.problems.map((one) => (
          <ProblemNotice key={one.message} problem={one} />
        ))}
        {data?.receipts.length === 0 && (
          <Empty icon={History} title="No changes yet">
            <p>When you copy sessions, the receipt appears here with a way to undo it.</p>
          </Empty>
        )}
        {data && data.receipts.length > 0 && (
          <ul className="card">
            {data.receipts.map((receipt) => (
              <ReceiptRow key={receipt.id} receipt={receipt} />
            ))}
          </ul>
        )}
      </div>
    </div>
  );
}
