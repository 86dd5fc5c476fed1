import { Command, CommanderError, Option } from 'commander';
import { version } from '../../package.json';
import { EXPORT_CHOICES } from '../engine/export/settings';
import { INPUT_EXTENSIONS } from '../engine/registry/formats';
import { BUILD_MODES } from '../engine/registry/modes';
import { type Host, Terminal, UsageError } from './terminal';
import * as values from './values';

/** Browsers keep autosaved work by address, so the port is the same every time. */
const DEFAULT_PORT = 4747;

const COLUMNS = '--columns <names>';
const COLUMNS_HELP = 'what each column of a table holds, as in _,x,y,z,red,green,blue,class';

const FORMATS = [...EXPORT_CHOICES.format, 'voxleaf'];
/** The default needs no name, and a mesh's surface is `mesh`. */
const USES = Object.keys(BUILD_MODES).flatMap((mode) => (mode === 'auto' ? [] : mode === 'surface' ? 'mesh' : mode));

function choice(name: keyof typeof EXPORT_CHOICES, help: string): Option {
  return new Option(`--${name} <${name}>`, help).choices(EXPORT_CHOICES[name]);
}

function withContainerOptions(command: Command, checksum: string): Command {
  return command
    .addOption(choice('magic', 'compatible (default) loads in every NanoVDB 32; current needs 32.6'))
    .addOption(choice('checksum', `CRC32 of the header or of everything (default: ${checksum})`))
    .addOption(choice('codec', 'compression (default: none)'));
}

function withOutput(command: Command): Command {
  const help = `its extension picks the format: ${FORMATS.join(', ')}. - is standard output`;
  return command.optionsGroup('Output:').requiredOption('-o, --output <file>', help);
}

function withInputFormat(command: Command): Command {
  const help = 'of standard input, given as -, where its first bytes do not tell';
  return command.addOption(new Option('--input-format <extension>', help).choices(INPUT_EXTENSIONS));
}

function withInputOptions(command: Command): Command {
  return withInputFormat(command.optionsGroup('Input:'))
    .option('--each', "one output for each input, such as 'out/{name}.nvdb'")
    .option(COLUMNS, COLUMNS_HELP, values.names)
    .option('--join-systems', 'join inputs in different coordinate systems or units as they are')
    .option('--grid <name>', 'take only this grid, by name or number, from .nvdb and .vdb inputs', values.repeated);
}

function withExportOptions(command: Command): Command {
  command
    .addOption(
      new Option('--format <extension>', 'in place of that of the output (default for -: nvdb)').choices(FORMATS),
    )
    .addOption(choice('type', 'what a grid holds (default: auto, which keeps volumes, distances and paint)'))
    .addOption(choice('preset', 'the grids that a consumer needs, around a local origin').conflicts('type'))
    .addOption(choice('encoding', 'of the points in a point grid (default: auto, which loses nothing)'))
    .addOption(choice('quantise', 'store floats in fewer bits; a .vdb has only fp16 (default: none)'))
    .addOption(choice('up', 'turn a .vdb or a mesh so that this axis points up'))
    .addOption(
      new Option('--source-up <axis>', 'the axis that points up in the input (default: as it says, else z)').choices([
        'y',
        'z',
      ]),
    )
    .addOption(choice('points', 'what .las and .ply hold (default: surviving)'))
    .addOption(
      choice('mesh', 'makes a .ply a mesh too (default: smooth for a level set, else cubes)').conflicts('points'),
    )
    .option('--iso <value>', "where a mesh's surface lies in a fog or a distance field", values.finite)
    .option('--triangles <n>', 'simplify a smooth mesh to at most this many', values.count);
  return withContainerOptions(command, 'none')
    .optionsGroup('Options:')
    .option(
      '--memory-budget <size>',
      'the most GPU memory to use, such as 8G; larger clouds are streamed',
      values.byteCount,
    )
    .option('-q, --quiet', 'print only notices and errors');
}

function addBuild(program: Command, terminal: Terminal, stepHelp: string): void {
  const build = program
    .command('build')
    .description('Build grids from points, meshes or other grids')
    .argument('[input...]', 'files or folders, joined into one grid. With none, --op adds a solid')
    .optionsGroup('Grid:')
    .option('--voxel-size <size>', 'S or SX,SY,SZ (default: a size that suits the data)', values.voxelSize)
    .addOption(
      new Option('--resolution <n>', 'the size and origin at which the longest side spans indices 0 to n - 1')
        .argParser(values.count)
        .conflicts(['voxelSize', 'pointsPerVoxel', 'origin']),
    )
    .addOption(
      new Option('--points-per-voxel <n>', 'search for the size at which the fullest voxel has this many')
        .argParser(values.count)
        .conflicts('voxelSize'),
    )
    .option('--tolerance <n>', 'how near that search must come (default: 1)', values.countOrZero)
    .option('--iterations <n>', 'how many sizes it may try (default: 20)', values.count)
    .option('--origin <x,y,z>', 'the centre of voxel 0,0,0 (default: 0,0,0, shifted to distant data)', values.position)
    .addOption(
      new Option('--as <use>', 'how to use the input (default: mesh where it has faces, else points)').choices(USES),
    )
    .option('--band <voxels>', 'half the width of a distance field (default: 3)', values.positive)
    .option('--radius <length>', 'of the spheres around points (default: two voxels)', values.positive)
    .option('--gap <length>', 'the widest hole that a wrap closes (default: six voxels)', values.positive)
    .option(
      '--channel <attribute>',
      'of the points, to keep for each voxel; add :mean, :min, :max, :sum, :deviation or :mode',
      values.repeated,
    )
    .option('--op <step>', 'a step from the list below; repeat it for more, in order', values.repeated)
    .option('--batch', 'one grid for each input; 0,2-4@STEP then applies a step to some')
    .option('--name <name>', 'of the grid; repeat it for a batch', values.repeated);
  withExportOptions(withOutput(withInputOptions(build)))
    .addHelpText('after', stepHelp)
    .action(async (inputs, options) => (await import('./build')).build(terminal, inputs, options));
  const convert = program
    .command('convert')
    .description('Write a file in another format, with nothing changed')
    .usage('[options] <input> <output>')
    .argument('<file...>', 'the input, or with --each several or a folder, then the output');
  withExportOptions(withInputOptions(convert).optionsGroup('Output:')).action(async (files, options) =>
    (await import('./build')).convert(terminal, files, options),
  );
}

function addFileCommands(program: Command, terminal: Terminal): void {
  const commands = () => import('./nvdb-files');
  withInputFormat(program.command('inspect'))
    .description('Describe files of grids, points or meshes')
    .argument('<file...>')
    .option('--json', 'print a JSON object for each file')
    .option(COLUMNS, COLUMNS_HELP, values.names)
    .action(async (files, options) => (await import('./inspect')).inspectFiles(terminal, files, options));
  program
    .command('validate')
    .description('Check the structure and checksums of .nvdb files')
    .argument('<file...>')
    .option('--json', 'print a JSON object for each file')
    .action(async (files, options) => (await commands()).checkFiles(terminal, files, options));
  withContainerOptions(program.command('merge'), 'as it was')
    .description('Put the grids of .nvdb files into one file')
    .argument('<file...>')
    .requiredOption('-o, --output <file>', 'the .nvdb file to write')
    .action(async (files, options) => (await commands()).mergeFiles(terminal, files, options));
  withContainerOptions(program.command('split'), 'as it was')
    .description('Write each grid of a .nvdb file to a file of its own')
    .argument('<file>')
    .requiredOption('-o, --output <folder>', 'made if it does not exist')
    .action(async (file, options) => (await commands()).splitFile(terminal, file, options));
}

async function createProgram(terminal: Terminal, listsSteps: boolean): Promise<Command> {
  const program = new Command('voxleaf')
    .description('Build, inspect and edit NanoVDB grids on the GPU')
    .version(version)
    .exitOverride()
    .configureHelp({ helpWidth: 110 })
    .configureOutput({ writeOut: (text) => terminal.host.stdout.write(text), writeErr: () => undefined });
  // The table of steps brings the engine with it, which commands such as `inspect` do without.
  addBuild(program, terminal, listsSteps ? (await import('./step-help')).stepHelp() : '');
  addFileCommands(program, terminal);
  const run = program
    .command('run')
    .description("Export a .voxleaf project. Options override the project's own settings")
    .argument('<project>')
    .option('--source <file>', 'a source that the project refers to, if it is not beside it', values.repeated);
  withExportOptions(withOutput(run)).action(async (project, options) =>
    (await import('./run')).run(terminal, project, options),
  );
  program
    .command('open')
    .description('Serve the editor to this machine only, and open it in a browser')
    .argument('[file...]', 'files or folders to open in it')
    .option('--port <n>', '0 picks a free one', values.port, DEFAULT_PORT)
    .option('--no-browser', 'only print the address')
    .action(async (files, options) => (await import('./open')).serve(terminal, files, options));
  return program;
}

function usageError({ code, message }: CommanderError, program: Command, [first]: readonly string[]): UsageError {
  const names = program.commands.map((command) => command.name());
  if (code === 'commander.help') return new UsageError(`A command is needed: ${names.join(', ')}. See voxleaf --help.`);
  const cause = message
    .replace(/^error: /, '')
    .replaceAll('\n', ' ')
    .replace(/(?<![.)])$/, '.');
  return new UsageError(`${cause} See voxleaf ${names.includes(first) ? `${first} ` : ''}--help.`);
}

/** Runs a command and gives its exit status: 0, 1 for bad input or 2 for bad usage. */
export async function runCli(args: readonly string[], host: Host): Promise<number> {
  const terminal = new Terminal(host);
  const listsSteps = args.includes('build') && args.some((word) => ['-h', '--help', 'help'].includes(word));
  const program = await createProgram(terminal, listsSteps);
  try {
    await program.parseAsync(values.withListsJoined(args), { from: 'user' });
    return 0;
  } catch (error) {
    if (!(error instanceof CommanderError)) return terminal.fail(error);
    return error.exitCode === 0 ? 0 : terminal.fail(usageError(error, program, args));
  }
}
