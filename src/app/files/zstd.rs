//! A whole Zstandard file. ruzstd reads one frame, and lichess's databases have many.

use std::io::{self, BufRead, ErrorKind, Read};

use ruzstd::decoding::{
    BlockDecodingStrategy::UptoBlocks,
    FrameDecoder,
    errors::{
        FrameDecoderError::{self, ReadFrameHeaderError, WindowSizeTooBig},
        ReadFrameHeaderError::SkipFrame,
    },
};

/// The most that the `zstd` program uses, with `--long=31`.
const LARGEST_WINDOW: u64 = 2 << 30;
/// An empty last block, and room for a checksum.
const END_OF_FRAME: &[u8] = &[1, 0, 0, 0, 0, 0, 0];

pub struct Frames<R> {
    source: R,
    decoder: FrameDecoder,
    /// It is due after the text that came before it.
    failure: Option<io::Error>,
}

impl<R: BufRead> Frames<R> {
    pub fn new(source: R) -> Self {
        let mut decoder = FrameDecoder::new();
        decoder.set_max_window_size(LARGEST_WINDOW);
        Self { source, decoder, failure: None }
    }

    fn begin_frame(&mut self) -> io::Result<()> {
        match self.decoder.reset(&mut self.source) {
            Err(ReadFrameHeaderError(SkipFrame { length, .. })) => {
                io::copy(&mut (&mut self.source).take(length.into()), &mut io::sink()).map(drop)
            }
            begun => begun.map_err(plainly),
        }
    }

    fn decode_block(&mut self) -> Result<bool, FrameDecoderError> {
        self.decoder.decode_blocks(&mut self.source, UptoBlocks(1)).or_else(|error| {
            self.failure = Some(plainly(error));
            // The decoder holds back a window of text until its frame ends.
            self.decoder.decode_blocks(END_OF_FRAME, UptoBlocks(1))
        })
    }

    fn is_frame_damaged(&self) -> bool {
        let stored = self.decoder.get_checksum_from_data();
        stored.is_some() && stored != self.decoder.get_calculated_checksum()
    }
}

impl<R: BufRead> Read for Frames<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.decoder.can_collect() == 0 {
            if let Some(failure) = self.failure.take() {
                return Err(failure);
            } else if !self.decoder.is_finished() {
                self.decode_block().map_err(plainly)?;
            } else if self.is_frame_damaged() {
                return Err(ErrorKind::InvalidData.into());
            } else if self.source.fill_buf()?.is_empty() {
                return Ok(0);
            } else {
                self.begin_frame()?;
            }
        }
        self.decoder.read(buffer)
    }
}

fn plainly(error: FrameDecoderError) -> io::Error {
    let WindowSizeTooBig { .. } = error else { return ErrorKind::InvalidData.into() };
    let cause = format!("its Zstandard window is larger than {} GiB", LARGEST_WINDOW >> 30);
    io::Error::new(ErrorKind::Unsupported, cause)
}
