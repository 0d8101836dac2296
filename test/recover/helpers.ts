import fs from 'node:fs';
import { open } from '../support/backend';
import { readJson, write } from '../support/machine.mjs';
import { sidebar } from '../support/recovery';

export const text = (file) => fs.readFileSync(file, 'utf8');
export const edit = (file, fields) => write(file, { ...readJson(file), ...fields });
export const kindsOf = (findings) => findings.map(({ kind, id }) => `${kind} ${id}`).sort();
export const backUp = (machine) => open(machine).call('backup.create');
export const titles = (machine, profile) => sidebar(machine, profile).map(({ title }) => title);
export const wipeDesktop = (machine) => fs.rmSync(machine.root, { recursive: true });
