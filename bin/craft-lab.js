#!/usr/bin/env node
import { existsSync } from 'node:fs';

// A checkout builds what is missing; an installed package ships the build and has no scripts folder.
const builder = new URL('../scripts/build-cli.js', import.meta.url);
if (existsSync(builder)) await import(builder);

// An npm script starts in the package's folder, but paths are relative to where the user typed it.
if (existsSync(builder) && ['cli', 'start'].includes(process.env.npm_lifecycle_event))
  process.chdir(process.env.INIT_CWD);

await import('../build/cli/main.js');
