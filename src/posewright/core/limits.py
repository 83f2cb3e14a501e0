"""The sizes past which input is refused. Each is far above what people bring."""

MAX_DOCUMENT_BYTES = 1_000_000
MAX_STEPS = 2_000
MAX_STEP_SECONDS = 600.0
MAX_MOTION_SECONDS = 3_600.0
MAX_FRAMES = 120_000
MAX_FPS = 240.0
MAX_TRAVEL_METRES = 1_000.0
MAX_TURN_DEGREES = 36_000.0
MAX_PICTURE_SIDE = 4_096
MAX_MOVIE_SECONDS = 600.0
MAX_REPEAT = 1_000_000
MAX_ERRORS = 200  # A document is read no further.
MAX_MODEL_BYTES = 512_000_000  # A character's file and its side files together
MAX_VERTICES = 5_000_000
MAX_TRIANGLES = 10_000_000
MAX_NODES = 20_000
MAX_PARTS = 10_000
MAX_BONES = 2_000
MAX_TEXTURE_PIXELS = 8_192 * 8_192  # A larger texture is kept in the file, but not drawn.
MAX_BONE_FRAMES = 12_000_000  # Frames times bones, of a clip that is read
MAX_CAPTURE_BYTES = 256_000_000  # Of a BVH file's text, unzipped
MAX_CAPTURE_FRAMES = 500_000
MAX_CAPTURE_FPS = 2_000.0
MAX_GAIT_BYTES = 2_000_000  # Of a table of joint angles, or of a gait file
MAX_HARMONICS = 24
