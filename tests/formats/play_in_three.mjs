// Loads a GLB from standard input in three.js, and prints its joints and its skin at each time among the arguments.
import { readFileSync } from "node:fs";
import { AnimationMixer, LoopOnce, Texture, Vector3 } from "../../web/node_modules/three/build/three.module.js";
import { GLTFLoader } from "../../web/node_modules/three/examples/jsm/loaders/GLTFLoader.js";

// Node decodes no images.
const loader = new GLTFLoader().register(() => ({ name: "blank", loadTexture: async () => new Texture() }));
const { scene, animations } = await loader.parseAsync(new Uint8Array(readFileSync(0)).buffer, "");
const mixer = new AnimationMixer(scene);
const action = mixer.clipAction(animations[0]).setLoop(LoopOnce);
action.clampWhenFinished = true;

const poses = process.argv.slice(2).map((seconds) => {
  action.reset().play();
  mixer.setTime(Number(seconds));
  scene.updateMatrixWorld(true);
  const pose = { joints: {}, skin: [] };
  scene.traverse((node) => {
    if (node.isBone) pose.joints[node.userData.name] = node.getWorldPosition(new Vector3()).toArray();
    if (!node.isMesh || node.userData.posewright?.prop) return;
    for (let index = 0; index < node.geometry.attributes.position.count; index += 7) {
      pose.skin.push(node.localToWorld(node.getVertexPosition(index, new Vector3())).toArray());
    }
  });
  return pose;
});
console.log(JSON.stringify(poses));
