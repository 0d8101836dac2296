import { type ReactNode, useState } from 'react';
import { localDay } from '../../../shared/search';
import type { UsageGroup } from '../../../shared/usage';
import { formatCount } from '../../../shared/words';
import { Button } from '../../ui/Button';
import { shortDate } from '../../ui/dates';
import type { Measure } from './measures';

const SPAN_HEADINGS: Record<number, string> = { 1: 'By day', 7: 'By week' };

const MAX_BARS = 120;
const RANKS_SHOWN = 8;
const RANKS_ADDED = 50;

const noonOf = (day: string): Date => new Date(`${day}T12:00`);

interface Bar {
  /** Noon of its first day. */
  time: number;
  days: number;
  value: number;
}

/** Gives one bar for every day from the start of the range to today, including days with no use. */
function dailyBars(days: UsageGroup[], measure: Measure, since: number | undefined): Bar[] {
  // A missing or absurd timestamp would stretch the chart over centuries.
  const dated = days.filter(({ key }) => /^20\d\d-/.test(key));
  const values = new Map(dated.map((group) => [group.key, measure.amountIn(group)]));
  const today = localDay(Date.now());
  const end = Math.max(noonOf(today).getTime(), noonOf(dated.at(-1)?.key ?? today).getTime());
  const day = noonOf(since ? localDay(since) : (dated[0]?.key ?? today));
  const bars: Bar[] = [];
  while (day.getTime() <= end) {
    const time = day.getTime();
    bars.push({ time, days: 1, value: values.get(localDay(time)) ?? 0 });
    day.setDate(day.getDate() + 1);
  }
  return bars;
}

/** A long range has too many days to draw, so each bar then stands for a whole number of weeks. */
function mergedToFit(daily: Bar[]): Bar[] {
  if (daily.length <= MAX_BARS) return daily;
  const days = 7 * Math.ceil(daily.length / 7 / MAX_BARS);
  return daily.flatMap(({ time }, index) => {
    if (index % days !== 0) return [];
    const value = daily.slice(index, index + days).reduce((sum, bar) => sum + bar.value, 0);
    return { time, days, value };
  });
}

interface DayChartProps {
  days: UsageGroup[];
  measure: Measure;
  since: number | undefined;
}

export function DayChart({ days, measure, since }: DayChartProps): ReactNode {
  const bars = mergedToFit(dailyBars(days, measure, since));
  const [pointed, setPointed] = useState<Bar>();
  const highest = bars.reduce((best, bar) => (bar.value > (best?.value ?? 0) ? bar : best), bars[0]);
  const span = bars[0]?.days ?? 1;
  const described = pointed ?? highest;
  const caption = described
    ? `${pointed ? '' : 'Highest: '}${span > 1 ? 'from ' : ''}${shortDate(described.time)}, ${measure.exact(described.value)}`
    : '';
  return (
    <section className="card chart">
      <div className="row">
        <h2 className="grow">{SPAN_HEADINGS[span] ?? `By ${span} days`}</h2>
        <span className="faint">{caption}</span>
      </div>
      <div
        className="bars"
        role="img"
        aria-label={`${measure.label} over time. ${caption}`}
        onPointerLeave={() => setPointed(undefined)}
      >
        {bars.map((bar) => (
          <div key={bar.time} onPointerEnter={() => setPointed(bar)}>
            <div data-empty={bar.value === 0} style={{ height: `${(bar.value / (highest?.value || 1)) * 100}%` }} />
          </div>
        ))}
      </div>
      <div className="row faint axis">
        {[...new Set([bars[0], bars[Math.floor(bars.length / 2)], bars.at(-1)])].map(
          (bar) => bar && <span key={bar.time}>{shortDate(bar.time)}</span>,
        )}
      </div>
    </section>
  );
}

interface RankingProps {
  title: string;
  note?: string;
  groups: UsageGroup[];
  measure: Measure;
  labelOf(group: UsageGroup): ReactNode;
}

export function Ranking({ title, note, groups, measure, labelOf }: RankingProps): ReactNode {
  const [shown, setShown] = useState(RANKS_SHOWN);
  const ranked = groups.map((group) => ({ group, value: measure.amountIn(group) })).sort((a, b) => b.value - a.value);
  const hidden = ranked.length - shown;
  return (
    <section className="card chart" aria-label={title}>
      <h2>{title}</h2>
      <ul className="ranking">
        {ranked.slice(0, shown).map(({ group, value }) => (
          <li
            key={group.key}
            title={`${group.name ?? group.key}: ${value > 0 ? measure.exact(value) : measure.brief(group)}`}
          >
            <span className="clip">{labelOf(group)}</span>
            <span
              className="ranking-bar"
              data-empty={value === 0}
              style={{ width: `${(value / (ranked[0]?.value || 1)) * 100}%` }}
            />
            <span className="faint">{measure.brief(group)}</span>
          </li>
        ))}
      </ul>
      {ranked.length > RANKS_SHOWN && (
        <Button look="link" onClick={() => setShown(hidden > 0 ? shown + RANKS_ADDED : RANKS_SHOWN)}>
          {hidden > 0 ? `Show ${formatCount(Math.min(hidden, RANKS_ADDED))} more` : 'Show fewer'}
        </Button>
      )}
      {note && <p className="faint">{note}</p>}
    </section>
  );
}
