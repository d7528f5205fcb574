package io.lakeferry.load;

import io.lakeferry.read.FileResult;
import io.lakeferry.source.SourceFile;

/** A file that was read into a batch. */
record StagedFile(SourceFile source, FileResult result, Manifest.File entry) {}
