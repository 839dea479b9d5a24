using System;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Spritereel
{
    /// <summary>The form, and the state of the job. Closing it does not stop the job.</summary>
    class SpritereelWindow : EditorWindow
    {
        const string AssetMenu = "Assets/Animate with Spritereel";
        static readonly string[] Labels = { "Idle", "Run forward", "Run backward", "From a sentence" };

        [SerializeField] Object sprite;
        [SerializeField] Options options = new Options();

        [MenuItem("Window/Spritereel")]
        static void Open()
        {
            GetWindow<SpritereelWindow>("Spritereel").OnSelectionChange();
        }

        [MenuItem(AssetMenu)]
        static void OpenForAsset() { Open(); }

        [MenuItem(AssetMenu, true)]
        static bool CanOpenForAsset() { return SpriteFile.Accepts(Selection.activeObject); }

        void OnEnable() { Job.Changed += Repaint; }

        void OnDisable() { Job.Changed -= Repaint; }

        void OnSelectionChange()
        {
            if (SpriteFile.Accepts(Selection.activeObject)) sprite = Selection.activeObject;
            Repaint();
        }

        void OnGUI()
        {
            // Read once: the controls must not change between the layout of an event and its handling.
            var job = Job.Current;
            EditorGUI.BeginDisabledGroup(job.running);
            DrawForm();
            var animate = GUILayout.Button("Animate");
            EditorGUI.EndDisabledGroup();
            if (job.running) DrawProgress(job.cancelling);
            else if (job.message != "") EditorGUILayout.HelpBox(job.message, job.severity);
            if (animate) Job.Start(sprite, options);
        }

        void DrawForm()
        {
            sprite = EditorGUILayout.ObjectField("Sprite", sprite, typeof(Object), false);
            var hasSentence = options.type == Options.Sentence;
            options.type = Options.Types[EditorGUILayout.Popup("Animation", Array.IndexOf(Options.Types, options.type), Labels)];
            if (hasSentence) options.sentence = EditorGUILayout.TextField("Sentence", options.sentence);
            options.description = EditorGUILayout.TextField("What it shows", options.description);
            options.fps = EditorGUILayout.IntSlider("Frames a second", options.fps, 1, 60);
            options.loop = EditorGUILayout.Toggle("Loop", options.loop);
            var server = EditorGUILayout.TextField("ComfyUI address", Command.Server);
            if (server != Command.Server) Command.Server = server;
            var program = EditorGUILayout.TextField("Command", Command.Program);
            if (program != Command.Program) Command.Program = program;
        }

        static void DrawProgress(bool cancelling)
        {
            var now = Job.Progress;
            var text = cancelling ? "Cancelling" : now.message == "" ? now.step : now.step + ": " + now.message;
            EditorGUI.ProgressBar(EditorGUILayout.GetControlRect(), now.total > 0 ? now.done / now.total : 0, text);
            if (GUILayout.Button("Cancel")) Job.Cancel();
        }
    }
}
