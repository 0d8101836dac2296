import type { Command } from 'commander';
import type { Output } from '../output';

export function addResumeCommands(_program: Command, _output: Output): void {}
