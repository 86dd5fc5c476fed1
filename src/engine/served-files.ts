/**
 * How `voxleaf open FILE...` hands files to the page. The page's address ends in `#files=KEY`. Beside the page,
 * `files/KEY/` is the JSON list of the names, and `files/KEY/N` is the Nth file.
 */
export const SERVED_FILES = 'files';
