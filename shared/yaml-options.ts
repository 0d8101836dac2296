/** Quoted so that YAML 1.1 readers do not take a time, or a title such as "no", for something else. */
export const YAML_OPTIONS = { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false } as const;
