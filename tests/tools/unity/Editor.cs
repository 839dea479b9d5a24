// Plays the editor: loads the package, fills in its window as scene.json says, and runs frames
// until the job ends. The test presses Cancel or reloads the scripts by making a file of that name.
using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using UnityEditor;
using UnityEngine;

[Serializable]
public class Scene
{
    [Serializable]
    public class Entry { public string label, value; }

    public string asset;
    /// The imported size, the sprites as x, y, width, height, and the selected one, or -1 for the texture.
    public int[] size;
    public int[][] slices;
    public int selected;
    public Entry[] form;
}

[Serializable]
public class Report { public string message, severity, selected; }

public class Editor : MarshalByRefObject
{
    const BindingFlags Any = BindingFlags.NonPublic | BindingFlags.Public | BindingFlags.Static | BindingFlags.Instance;

    static void Main()
    {
        // Unity reloads by unloading the domain, which loses every static field and handler.
        for (bool first = true, ended = false; !ended; first = false)
        {
            var domain = AppDomain.CreateDomain("scripts");
            ended = ((Editor)domain.CreateInstanceFromAndUnwrap(typeof(Editor).Assembly.Location, "Editor")).Run(first);
            AppDomain.Unload(domain);
        }
    }

    public override object InitializeLifetimeService() => null;

    public bool Run(bool first)
    {
        var methods = Assembly.Load("Spritereel.Editor").GetTypes().SelectMany(type => type.GetMethods(Any)).ToArray();
        foreach (var method in methods.Where(m => m.IsDefined(typeof(InitializeOnLoadMethodAttribute)))) method.Invoke(null, null);
        if (first) Arrange(JsonUtility.FromJson<Scene>(File.ReadAllText("scene.json")));
        var menu = methods.Where(m => m.GetCustomAttribute<MenuItem>()?.path.StartsWith(first ? "Assets/" : "Window/") == true);
        foreach (var method in menu.OrderBy(m => !m.GetCustomAttribute<MenuItem>().validate))
            if (false.Equals(method.Invoke(null, null))) throw new Exception("The menu item is disabled.");
        Draw();
        Draw();
        if (first) Gui.Entered["Animate"] = "click";
        Draw();
        for (Draw(); Gui.Progress != null; Draw())
        {
            File.WriteAllText("progress.txt", Gui.Progress);
            if (Asked("reload")) return false;
            if (Asked("Cancel")) Gui.Entered["Cancel"] = "click";
            Thread.Sleep(20);
            EditorApplication.update();
        }
        if (Gui.Entered.Any()) throw new Exception("The window has no " + Gui.Entered.Keys.First());
        var report = new Report { message = Gui.Message, severity = Gui.Severity, selected = Selection.activeObject?.path ?? "" };
        File.WriteAllText("report.json", JsonUtility.ToJson(report));
        return true;
    }

    static void Arrange(Scene scene)
    {
        var name = Path.GetFileNameWithoutExtension(scene.asset);
        AssetDatabase.assets.Add(new Texture2D(scene.size[0], scene.size[1], TextureFormat.RGBA32, false) { name = name, path = scene.asset });
        foreach (var r in scene.slices)
            AssetDatabase.assets.Add(new Sprite { name = name, path = scene.asset, rect = new Rect { x = r[0], y = r[1], width = r[2], height = r[3] } });
        Selection.activeObject = AssetDatabase.assets[scene.selected + 1];
        foreach (var entry in scene.form) Gui.Entered[entry.label] = entry.value;
    }

    static void Draw()
    {
        Gui.Progress = null;
        EditorWindow.open.GetType().GetMethod("OnGUI", Any).Invoke(EditorWindow.open, null);
    }

    static bool Asked(string file)
    {
        if (!File.Exists(file)) return false;
        File.Delete(file);
        return true;
    }
}
