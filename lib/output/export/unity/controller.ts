import { fileId } from "./ids.ts";
import { asset, lines, MAIN, object, scalar } from "./yaml.ts";

const MACHINE = 110700000;

/** A state, and the reference to the clip that it plays. */
export interface State {
  readonly name: string;
  readonly clip: string;
}

/** An AnimatorController of unconnected states, of which the first plays on its own. */
export function controllerAsset(name: string, states: readonly State[]): string {
  const controller = `
  m_Name: ${scalar(name)}
  serializedVersion: 5
  m_AnimatorParameters: []
  m_AnimatorLayers:
  - serializedVersion: 5
    m_Name: Base Layer
    m_StateMachine: {fileID: ${MACHINE}}
    m_Mask: {fileID: 0}
    m_Motions: []
    m_Behaviours: []
    m_BlendingMode: 0
    m_SyncedLayerIndex: -1
    m_DefaultWeight: 0
    m_IKPass: 0
    m_SyncedLayerAffectsTiming: 0
    m_Controller: {fileID: ${MAIN.controller}}`;
  const children = lines(states, ({ name }, i) =>
    `  - serializedVersion: 1
    m_State: {fileID: ${fileId(name)}}
    m_Position: {x: 300, y: ${120 + 60 * i}, z: 0}`);
  const machine = `
  serializedVersion: 5
  m_Name: Base Layer
  m_ChildStates:${children}
  m_ChildStateMachines: []
  m_AnyStateTransitions: []
  m_EntryTransitions: []
  m_StateMachineTransitions: {}
  m_StateMachineBehaviours: []
  m_AnyStatePosition: {x: 50, y: 20, z: 0}
  m_EntryPosition: {x: 50, y: 120, z: 0}
  m_ExitPosition: {x: 800, y: 120, z: 0}
  m_ParentStateMachinePosition: {x: 800, y: 20, z: 0}
  m_DefaultState: {fileID: ${fileId(states[0].name)}}`;
  return asset(
    object("AnimatorController", MAIN.controller, controller),
    object("AnimatorStateMachine", MACHINE, machine),
    ...states.map(stateObject),
  );
}

function stateObject({ name, clip }: State): string {
  const fields = `
  serializedVersion: 5
  m_Name: ${scalar(name)}
  m_Speed: 1
  m_CycleOffset: 0
  m_Transitions: []
  m_StateMachineBehaviours: []
  m_Position: {x: 50, y: 50, z: 0}
  m_WriteDefaultValues: 1
  m_Motion: ${clip}`;
  return object("AnimatorState", fileId(name), fields);
}
