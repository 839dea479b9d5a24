using System;
using System.Diagnostics;
using System.IO;
using UnityEditor;
using UnityEngine;

namespace Spritereel
{
    // JsonUtility fills these from status.json.
    [Serializable]
    class Status
    {
        public string state = "running", error = "";
        public Step progress = new Step();
        public string[] notes = { };
    }

    [Serializable]
    class Step
    {
        public string step = "Starting", message = "";
        public float done = 0, total = 0;
    }

    /// <summary>Runs `spritereel request` in a folder, and talks to it through files alone.</summary>
    static class Command
    {
        [Serializable]
        class Request
        {
            public int version = 1;
            public string[] args;
        }

        /// <summary>The name or the path of the installed command.</summary>
        public static string Program
        {
            get { return EditorPrefs.GetString("Spritereel.Program", "spritereel"); }
            set { EditorPrefs.SetString("Spritereel.Program", value); }
        }

        /// <summary>ComfyUI's address. Without one, COMFY_URL or else the puppet is used.</summary>
        public static string Server
        {
            get { return EditorPrefs.GetString("Spritereel.Server", ""); }
            set { EditorPrefs.SetString("Spritereel.Server", value); }
        }

        /// <summary>Starts the command, and returns its process id.</summary>
        public static int Start(string folder, string[] args)
        {
            File.WriteAllText(Path.Combine(folder, "request.json"), JsonUtility.ToJson(new Request { args = args }));
            // The shell sends the output to a file, since a pipe would not outlive a script reload.
            // Its line is fixed, so it never sees a name or a sentence.
            const string Words = "request request.json >log.txt 2>&1";
            var start = Path.DirectorySeparatorChar == '\\'
                ? new ProcessStartInfo("cmd.exe", "/d /s /c \"\"%SPRITEREEL_PROGRAM%\" " + Words + "\"")
                : new ProcessStartInfo("/bin/sh", "-c \"exec \\\"$SPRITEREEL_PROGRAM\\\" " + Words + "\"");
            start.WorkingDirectory = folder;
            start.UseShellExecute = false;
            start.CreateNoWindow = true;
            start.EnvironmentVariables["SPRITEREEL_PROGRAM"] = Program.Trim();
            start.EnvironmentVariables["NO_COLOR"] = "1";
            start.EnvironmentVariables["PATH"] = SearchPath();
            if (Server.Trim() != "") start.EnvironmentVariables["COMFY_URL"] = Server.Trim();
            using (var process = Process.Start(start)) return process.Id;
        }

        // An editor that was started from the desktop lacks the PATH of the user's shell.
        static string SearchPath()
        {
            var home = Environment.GetFolderPath(Environment.SpecialFolder.UserProfile);
            return string.Join(Path.PathSeparator.ToString(), Environment.GetEnvironmentVariable("PATH"),
                Path.Combine(home, ".deno", "bin"), "/opt/homebrew/bin", "/usr/local/bin");
        }

        /// <summary>The latest status. A command that ended without saying how has failed.</summary>
        public static Status Poll(string folder, int pid)
        {
            // Asked first, so that a command that ends between the two looks is not taken for lost.
            var alive = IsAlive(pid);
            var status = Read<Status>(folder) ?? new Status();
            if (alive || status.state != "running") return status;
            status.state = "failed";
            status.error = "The command \"" + Program + "\" did not start, or was stopped. Install spritereel "
                + "and Deno, or give its full path under Command.\n" + ReadShared(Path.Combine(folder, "log.txt"));
            return status;
        }

        /// <summary>Unlike killing the process, this lets it cancel its job on the server.</summary>
        public static void Cancel(string folder)
        {
            File.WriteAllText(Path.Combine(folder, "cancel"), "");
        }

        /// <summary>The fields of status.json that T names, or null while it cannot be read.</summary>
        public static T Read<T>(string folder) where T : class
        {
            var json = ReadShared(Path.Combine(folder, "status.json"));
            return json == "" ? null : JsonUtility.FromJson<T>(json);
        }

        // On Windows an ordinary read would keep the command from replacing the file.
        static string ReadShared(string path)
        {
            try
            {
                using (var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete))
                using (var reader = new StreamReader(file))
                    return reader.ReadToEnd();
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                return "";
            }
        }

        static bool IsAlive(int pid)
        {
            try
            {
                using (var process = Process.GetProcessById(pid)) return !process.HasExited;
            }
            catch (Exception error) when (error is ArgumentException || error is InvalidOperationException)
            {
                return false;
            }
        }
    }
}
