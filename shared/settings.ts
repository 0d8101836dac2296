import { z } from 'zod';

export const themeSchema = z.enum(['system', 'light', 'dark']);
export type Theme = z.infer<typeof themeSchema>;

export const addedFolderSchema = z.looseObject({
  kind: z.enum(['desktop', 'claude_code']),
  path: z.string().min(1),
  /** For a Desktop root that runs with a `CLAUDE_CONFIG_DIR` of its own. */
  claudeCodeDir: z.string().min(1).optional(),
});
export type AddedFolder = z.infer<typeof addedFolderSchema>;

export interface SettingsView {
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
