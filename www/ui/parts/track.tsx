interface Props {
  position: number;
  length: number;
  /** What a screen reader says of the position. */
  text: string;
  /** The positions that get a mark. */
  ticks?: number[];
  onSeek(position: number): void;
}

/** The slider of a timeline. */
export function Track({ position, length, text, ticks = [], onSeek }: Props) {
  const share = (at: number) => `${(100 * at) / (length || 1)}%`;
  return (
    <div class="track">
      <div class="track-line">
        <div class="track-fill" style={{ width: share(position) }} />
        {ticks.map((at) => (
          <i key={at} style={{ left: share(at) }} />
        ))}
      </div>
      <input
        type="range"
        aria-label="Timeline"
        aria-valuetext={text}
        disabled={length === 0}
        min={0}
        max={length}
        value={position}
        onInput={({ currentTarget }) => onSeek(currentTarget.valueAsNumber)}
      />
    </div>
  );
}
