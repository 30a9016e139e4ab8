#!/usr/bin/env node
import { main } from '@countersign/cli';

await main(process.argv);
