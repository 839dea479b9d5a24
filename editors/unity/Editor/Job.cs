using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Spritereel
{
    /// <summary>What the user asks for.</summary>
    [Serializable]
    class Options
    {
        public const string Sentence = "sentence";
        public static readonly string[] Types = { "idle", "frontRun", "backRun", Sentence };

        public string type = "idle", sentence = "", description = "";
        public int fps = 12;
        public bool loop = true;
    }

    /// <summary>
    /// The one animation that is being made. A script reload clears every static field, so the job
    /// is kept in SessionState and taken up again on load.
    /// </summary>
    [Serializable]
    class Job
    {
        const string Key = "Spritereel.Job";
        const double PollSeconds = 0.2;

        // JsonUtility needs a class for each shape of result: `sequence` gives a list, `animate` one run.
        [Serializable]
        class Made
        {
            public string clip = "", verdict = "";
            public string[] reasons = { };
        }

        [Serializable]
        class SequenceResult { public Made[] result = { }; }

        [Serializable]
        class AnimateResult { public Made result = new Made(); }

        /// <summary>The request's folder, and for a sentence the name of its run.</summary>
        public string folder = "", run = "";
        public int pid;
        public bool running, cancelling;
        /// <summary>How the job ended.</summary>
        public string message = "";
        public MessageType severity;

        public static Job Current { get; private set; } = new Job();
        public static Step Progress { get; private set; } = new Step();
        public static event Action Changed;
        static double nextPoll;

        static string Project => Path.GetDirectoryName(Application.dataPath);

        // A run holds the whole video, so it stays out of Assets.
        string RunFolder => Path.Combine(Project, "Spritereel", run);

        [InitializeOnLoadMethod]
        static void Resume()
        {
            Current = JsonUtility.FromJson<Job>(SessionState.GetString(Key, "{}"));
            EditorApplication.update += Update;
        }

        public static void Start(Object sprite, Options options)
        {
            if (Current.running) return;
            Progress = new Step();
            Current = new Job { folder = Path.Combine(Project, "Library", "Spritereel", Guid.NewGuid().ToString("N")) };
            Current.Attempt(() => Current.Launch(sprite, options));
        }

        public static void Cancel()
        {
            if (!Current.running) return;
            Command.Cancel(Current.folder);
            Current.cancelling = true;
            Current.Save();
        }

        static void Update()
        {
            if (!Current.running || EditorApplication.timeSinceStartup < nextPoll) return;
            nextPoll = EditorApplication.timeSinceStartup + PollSeconds;
            Current.Attempt(Current.Poll);
        }

        void Attempt(Action work)
        {
            try
            {
                work();
            }
            catch (Exception error)
            {
                End(MessageType.Error, error.Message);
            }
            Save();
        }

        void Save()
        {
            SessionState.SetString(Key, JsonUtility.ToJson(this));
            Changed?.Invoke();
        }

        void Launch(Object sprite, Options options)
        {
            Directory.CreateDirectory(folder);
            var image = SpriteFile.For(sprite, folder);
            var args = new List<string>();
            if (options.type == Options.Sentence)
            {
                if (options.sentence.Trim() == "") throw new ArgumentException("Write what the sprite does, such as \"jumps\".");
                run = Regex.Replace(sprite.name, @"[^\w-]+", "_")
                    + DateTime.Now.ToString("_yyyyMMdd_HHmmss", CultureInfo.InvariantCulture);
                args.AddRange(new[] { "animate", image, "--action=" + options.sentence, "--out=" + RunFolder });
                args.AddRange(new[] { "--mode=" + (options.loop ? "loop" : "once"), "--no-rhythm", "--export=unity" });
            }
            else
            {
                args.AddRange(new[] { "sequence", image, "--type=" + options.type, "--project=" + Application.dataPath });
                if (!options.loop) args.Add("--no-loop");
            }
            args.Add("--fps=" + options.fps);
            if (options.description.Trim() != "") args.Add("--description=" + options.description);
            pid = Command.Start(folder, args.ToArray());
            running = true;
        }

        void Poll()
        {
            var status = Command.Poll(folder, pid);
            Progress = status.progress;
            if (status.state == "done") Import(status.notes);
            else if (status.state == "cancelled") End(MessageType.Info, "Cancelled.");
            else if (status.state == "failed") End(MessageType.Error, status.error);
        }

        void Import(string[] notes)
        {
            var made = run == "" ? Command.Read<SequenceResult>(folder).result[0] : Command.Read<AnimateResult>(folder).result;
            var file = run == "" ? made.clip : CopyExport();
            var path = "Assets" + Path.GetFullPath(file).Substring(Path.GetFullPath(Application.dataPath).Length).Replace('\\', '/');
            AssetDatabase.Refresh();
            var clip = AssetDatabase.LoadAssetAtPath<AnimationClip>(path);
            if (clip == null) throw new IOException("Unity did not import " + path + ". The Console may say why.");
            Selection.activeObject = clip;
            EditorGUIUtility.PingObject(clip);
            var lines = new[] { path, "Verdict: " + made.verdict }.Concat(made.reasons).Concat(notes);
            End(made.verdict == "good" ? MessageType.Info : MessageType.Warning, string.Join("\n", lines));
        }

        /// <summary>Copies the run's Unity files into Assets, and returns the clip's file.</summary>
        string CopyExport()
        {
            var target = Directory.CreateDirectory(Path.Combine(Application.dataPath, "Spritereel", run)).FullName;
            foreach (var file in Directory.GetFiles(Path.Combine(RunFolder, "unity")))
                File.Copy(file, Path.Combine(target, Path.GetFileName(file)));
            return Directory.GetFiles(target, "*.anim").Single();
        }

        void End(MessageType type, string text)
        {
            running = false;
            severity = type;
            message = text;
            // The window may be closed.
            if (type == MessageType.Error) Debug.LogError("Spritereel: " + text);
        }
    }
}
