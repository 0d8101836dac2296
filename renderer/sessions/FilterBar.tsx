import { ListFilter, Search, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { isPresent } from '../../shared/collections';
import { folderName } from '../../shared/paths';
import { profileName, useLoaded } from '../app/store';
import { IconButton } from '../ui/Button';
import { Menu, MenuItem, MenuNote } from '../ui/Menu';
import { type Filters, NO_FILTERS, setFilters, useSessions } from './store';

const ARCHIVED_WORDS: Record<Filters['archived'], string> = {
  all: 'With archived',
  hide: 'Without archived',
  only: 'Only archived',
};

export function FilterBar(): ReactNode {
  const { overview } = useLoaded();
  const filters = useSessions((state) => state.filters);
  const active = [
    filters.profile !== null && (['profile', profileName(overview, filters.profile)] as const),
    filters.project !== null && (['project', folderName(filters.project)] as const),
    filters.archived !== 'all' && (['archived', ARCHIVED_WORDS[filters.archived]] as const),
  ].filter(isPresent);
  return (
    <div className="filter-bar stack">
      <div className="row">
        <label className="field row grow search-field">
          <Search />
          <input
            type="search"
            aria-label="Filter sessions"
            placeholder="Filter by title, project or branch"
            value={filters.text}
            onChange={({ target }) => setFilters({ text: target.value })}
          />
        </label>
        <Menu align="end" trigger={<IconButton icon={ListFilter} label="Filters" />}>
          <MenuNote>Archived</MenuNote>
          {(['all', 'hide', 'only'] as const).map((archived) => (
            <MenuItem key={archived} checked={filters.archived === archived} onChoose={() => setFilters({ archived })}>
              {ARCHIVED_WORDS[archived]}
            </MenuItem>
          ))}
        </Menu>
      </div>
      {active.length > 0 && (
        <div className="row filter-chips">
          {active.map(([name, label]) => (
            <button
              key={name}
              type="button"
              className="chip row"
              aria-label={`Remove filter ${label}`}
              onClick={() => setFilters({ [name]: NO_FILTERS[name] })}
            >
              <span className="clip">{label}</span>
              <X />
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
