// Compiles the protos, with gRPC's health service, into the descriptors that the server loads and
// serves by reflection. The ones that protobufjs makes at run time are refused by Go clients.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

const path = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const build = (folder) =>
  execFileSync(path('../../node_modules/.bin/buf'), [
    'build',
    path(folder),
    '--as-file-descriptor-set',
    '--exclude-source-info',
    '--output=-',
  ]);

// Protobuf merges messages that are joined end to end.
const sets = ['proto', '../../node_modules/grpc-health-check/proto'].map(build);
writeFileSync(process.argv[2] ?? path('proto/descriptors.binpb'), Buffer.concat(sets));
