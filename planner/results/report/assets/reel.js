// Unpacks what reel.py packs.

const SIZE = 64;
const CELLS = SIZE * SIZE;
const CLICK = 6;
const ROW = 5;

/** The start, then a step for each action. A step's `frames` end in the state it led to. */
async function unpack(reel) {
  const packed = Uint8Array.from(atob(reel.packed), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  let offset = reel.actions * ROW;
  for (let cell = offset + CELLS; cell < bytes.length; cell++) bytes[cell] ^= bytes[cell - CELLS];

  const nextFrame = () => bytes.subarray(offset, (offset += CELLS));
  const steps = [{ frames: [nextFrame()] }];
  for (let row = 0; row < reel.actions * ROW; row += ROW) {
    const [id, x, y, length, died] = bytes.subarray(row, row + ROW);
    steps.push({ id, x, y, died, frames: Array.from({ length }, nextFrame) });
  }
  return steps;
}

function paintFrame(context, frame) {
  const scale = context.canvas.width / SIZE;
  frame.forEach((colour, cell) => {
    context.fillStyle = RUN.palette[colour];
    context.fillRect((cell % SIZE) * scale, Math.floor(cell / SIZE) * scale, scale, scale);
  });
}
