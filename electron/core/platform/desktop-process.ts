import type { Platform } from '../../../shared/library';
import type { DesktopState } from '../../../shared/live';
import { folderName } from '../../../shared/paths';
import type { ProcessInfo } from './process-list';

// The program itself, then only flags: not `tail /…/Claude`, the lower-case CLI, or our own "Claude Sessions".
const MAC_DESKTOP = /^\/(?:(?! [-/]).)*\.app\/Contents\/MacOS\/Claude(?: -.*)?$/;
const WINDOWS_INSTALL =
  /\\(AnthropicClaude|WindowsApps\\[^\\]*Claude[^\\]*|Programs\\Claude(-desktop)?|Program Files\\Claude)\\/i;
const WINDOWS_CLI = /claude-?code|\\\.local\\bin\\|\\node_modules\\/i;

const isHelper = ({ commandLine }: ProcessInfo): boolean => commandLine.includes('--type=');

function onWindows(processes: ProcessInfo[]): DesktopState {
  const named = processes.filter(({ name }) => name?.toLowerCase() === 'claude.exe');
  const isDesktop = ({ executable }: ProcessInfo): boolean =>
    executable !== null &&
    !WINDOWS_CLI.test(executable) &&
    // Installed somewhere unusual, it still has Chromium's helper processes, which the CLI never has.
    (WINDOWS_INSTALL.test(executable) || named.some((other) => other.executable === executable && isHelper(other)));
  if (named.some((info) => !isHelper(info) && isDesktop(info))) return 'running';
  return named.some(({ executable }) => executable === null) ? 'unknown' : 'stopped';
}

function isLinuxDesktop({ name, executable, commandLine }: ProcessInfo): boolean {
  const program = folderName(executable ?? '');
  if (name === 'claude-desktop' || program === 'claude-desktop') return true;
  return name === 'electron' && /\/claude-desktop\/\S*app\.asar/.test(commandLine);
}

export function desktopStateFrom(platform: Platform, processes: ProcessInfo[]): DesktopState {
  if (platform === 'win32') return onWindows(processes);
  const isDesktop = platform === 'linux' ? isLinuxDesktop : (info: ProcessInfo) => MAC_DESKTOP.test(info.commandLine);
  return processes.some((info) => !isHelper(info) && isDesktop(info)) ? 'running' : 'stopped';
}
