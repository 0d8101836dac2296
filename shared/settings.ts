import { z } from 'zod';
import type { Problem } from './errors';

export const themeSchema = z.enum(['system', 'light', 'dark']);
export type Theme = z.infer<typeof themeSchema>;

export const addedFolderSchema = z.looseObject({
  kind: z.enum(['desktop', 'claude_code']),
  path: z.string().min(1),
  /** For a Desktop root that runs with a `CLAUDE_CONFIG_DIR` of its own. */
  claudeCodeDir: z.string().min(1).optional(),
});
export type AddedFolder = z.infer<typeof addedFolderSchema>;

export interface SettingsDamage {
  problem: Problem;
  /** The copy that is kept at each save, with the number of its exclusions. */
  lastGood: { savedAt: number; exclusions: number } | null;
}

export const settingsSourceSchema = z.enum(['last_good', 'fresh']);
export type SettingsSource = z.infer<typeof settingsSourceSchema>;

export interface SettingsRepair {
  /** Where the damaged file is kept. */
  keptAs: string;
  /** How many exclusions are in force afterwards. */
  exclusions: number;
}

export const FRESH_START_LOSES =
  'After a fresh start your excluded projects are gone, so any session can be copied to any account until you exclude them again. Auto-sync, account names, stars, added folders and backup settings are reset too.';

export interface SettingsView {
  /** Null when the settings can be read. */
  damage: SettingsDamage | null;
  theme: Theme;
  folders: AddedFolder[];
  dataDir: string;
}

export interface FolderListing {
  path: string;
  parent: string | null;
  children: { name: string; path: string }[];
  files: { name: string; path: string }[];
}
